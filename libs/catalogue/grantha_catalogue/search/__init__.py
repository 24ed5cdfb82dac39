"""Finding a krithi by the sound of its words."""
