# helm install grantha deploy/helm/grantha -f deploy/helm/example.yaml
global:
  image: { repository: registry.example.org/grantha }
  kafka: { bootstrap: "kafka.example.org:9093", tls: true, credentialsSecret: grantha-kafka }
  database: { secret: grantha-database }
  blobs: { url: "s3://grantha/blobs", credentialsSecret: grantha-blobs }
  settings: { GRANTHA_CONTACT: "mailto:curators@example.org" }
curator:
  desk: { tokensSecret: grantha-tokens }
site: { enabled: true, databaseSecret: grantha-reader, url: "https://grantha.example.org" }
