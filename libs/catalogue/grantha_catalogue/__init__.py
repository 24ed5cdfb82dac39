"""What the command and the pages share: the read models, people's requests, and their files."""

