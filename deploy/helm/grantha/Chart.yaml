apiVersion: v2
name: grantha
description: All seven services of Sangeetha Grantha, and its public site
version: 0.3.0
appVersion: 0.3.0
dependencies:
  - { name: fetcher, version: 0.3.0, repository: "file://../fetcher" }
  - { name: extractor, version: 0.3.0, repository: "file://../extractor" }
  - { name: resolver, version: 0.3.0, repository: "file://../resolver" }
  - { name: voter, version: 0.3.0, repository: "file://../voter" }
  - { name: enricher, version: 0.3.0, repository: "file://../enricher" }
  - { name: curator, version: 0.3.0, repository: "file://../curator" }
  - { name: projector, version: 0.3.0, repository: "file://../projector" }
  - { name: site, version: 0.3.0, repository: "file://../site", condition: site.enabled }
