"""Where the witnesses of one lyric really differ."""
