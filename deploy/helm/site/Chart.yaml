apiVersion: v2
name: site
description: Serves the public pages, API and downloads from a read-only database role
version: 0.1.0
appVersion: 0.1.0
dependencies:
  - { name: library, version: 0.1.0, repository: "file://../library", import-values: [defaults] }
