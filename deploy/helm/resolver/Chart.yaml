apiVersion: v2
name: resolver
description: Recognises one krithi in many witnesses
version: 0.3.0
appVersion: 0.3.0
dependencies:
  - { name: library, version: 0.3.0, repository: "file://../library", import-values: [defaults] }
