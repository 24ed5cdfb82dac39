"""What the public site and the desk share: inputs, problems, and how a record is drawn."""
