package dev.fenceline.service.port;

/** Questions about an owner's asset ids. */
public final class AssetIds {
    private AssetIds() {}

    /** @param prefix ends in a printable ASCII character */
    public static boolean anyStartsWith(AssetStore assets, String owner, String prefix) {
        int last = prefix.length() - 1;
        String justBefore = prefix.substring(0, last)
                + (char) (prefix.charAt(last) - 1)
                + Character.toString(Character.MAX_CODE_POINT);
        return assets.listIds(owner, justBefore, 1).stream().anyMatch(id -> id.startsWith(prefix));
    }
}
