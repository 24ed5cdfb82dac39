"""The one owner of the read models: all SQL that writes or reads them, with typed rows."""
