apiVersion: v2
name: projector
description: Keeps the read models
version: 0.3.0
appVersion: 0.3.0
dependencies:
  - { name: library, version: 0.3.0, repository: "file://../library", import-values: [defaults] }
