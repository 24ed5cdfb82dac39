"""The files that people bring and take away: manifests, tables of names, reports and exports."""
