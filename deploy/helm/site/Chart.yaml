apiVersion: v2
name: site
description: Serves the public pages, API and downloads from a read-only database role
version: 0.3.0
appVersion: 0.3.0
dependencies:
  - { name: library, version: 0.3.0, repository: "file://../library", import-values: [defaults] }
