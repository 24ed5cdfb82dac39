"""CSV, XLSX and JSON as rows, for manifests and data sets alike."""
