apiVersion: v2
name: curator
description: Reviews and publishes, and serves the pages and the API
version: 0.3.0
appVersion: 0.3.0
dependencies:
  - { name: library, version: 0.3.0, repository: "file://../library", import-values: [defaults] }
