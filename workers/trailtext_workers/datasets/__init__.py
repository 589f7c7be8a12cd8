"""Operations on stored tables, whichever source they came from."""
