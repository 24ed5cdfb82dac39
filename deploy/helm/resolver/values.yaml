# The defaults are in ../library/values.yaml, and the `global` values in ../grantha/values.yaml.
