package dev.fenceline.local.embedded.sending;

/** The message of a group that is in hand, from when it is read until it is settled. */
record Head(Lane lane, Group group, long id, String body) {}
