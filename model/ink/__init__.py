"""What a person made (strokes, pictures), turned into glyphs."""
