"""A recorded hand, shown trick by trick."""
