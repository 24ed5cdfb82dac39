apiVersion: v2
name: fetcher
description: Fetches documents and indexes
version: 0.1.0
appVersion: 0.1.0
dependencies:
  - { name: library, version: 0.1.0, repository: "file://../library", import-values: [defaults] }
