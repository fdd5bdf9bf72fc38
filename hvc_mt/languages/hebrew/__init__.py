"""Hebrew spelling, transliteration and complement markers."""
