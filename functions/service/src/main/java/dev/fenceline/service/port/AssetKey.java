package dev.fenceline.service.port;

/** Names one asset of one owner. Neither part holds a control character. */
public record AssetKey(String owner, String asset) {}
