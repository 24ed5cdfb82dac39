apiVersion: v2
name: extractor
description: Reads compositions from documents
version: 0.3.0
appVersion: 0.3.0
dependencies:
  - { name: library, version: 0.3.0, repository: "file://../library", import-values: [defaults] }
