"""Watches: comparing each snapshot with what people have been told, and telling them."""
