package dev.fenceline.formats.fencefile;

import dev.fenceline.formats.file.FileNote;
import org.jspecify.annotations.Nullable;

/**
 * Something in a fence file that was left out.
 *
 * @param message what it is, and why
 */
public record Skipped(@Nullable String id, @Nullable String name, FileNote code, String message) {}
