package dev.fenceline.service.port;

import org.jspecify.annotations.Nullable;

/**
 * Which part of a list is wanted.
 *
 * @param after the position after which it starts, or null for the start
 */
public record Paging(int limit, @Nullable String after) {}
