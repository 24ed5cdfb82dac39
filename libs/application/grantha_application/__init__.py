"""A deployment, and what people ask of it. The command, the desk and the Python API all call this."""
