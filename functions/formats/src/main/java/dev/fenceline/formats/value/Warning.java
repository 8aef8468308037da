package dev.fenceline.formats.value;

/** Something that the user should know about input that was accepted. */
public record Warning(Code code, String message) {}
