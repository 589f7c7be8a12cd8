"""What a sender may be told, and the one composer that turns it into a message."""
