"""The Evidence Graph model (Lv et al., 2020): ConceptNet paths and retrieved sentences, as two graphs."""
