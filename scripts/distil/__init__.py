"""The bundled model's recipe: a teacher translates English, and the network learns from it, stage by stage."""
