"""From styled lines to compositions. It knows no format."""
