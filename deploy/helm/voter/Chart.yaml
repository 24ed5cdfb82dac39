apiVersion: v2
name: voter
description: Votes on structure and fields
version: 0.3.0
appVersion: 0.3.0
dependencies:
  - { name: library, version: 0.3.0, repository: "file://../library", import-values: [defaults] }
