"""Proposes what no witness supplies."""
