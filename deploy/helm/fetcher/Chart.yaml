apiVersion: v2
name: fetcher
description: Fetches documents and indexes
version: 0.3.0
appVersion: 0.3.0
dependencies:
  - { name: library, version: 0.3.0, repository: "file://../library", import-values: [defaults] }
