apiVersion: v2
name: enricher
description: Proposes scripts, deities, temples and tags
version: 0.1.0
appVersion: 0.1.0
dependencies:
  - { name: library, version: 0.1.0, repository: "file://../library", import-values: [defaults] }
