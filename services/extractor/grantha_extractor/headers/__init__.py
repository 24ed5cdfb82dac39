"""Reading a song's title, raga, tala and composer."""
