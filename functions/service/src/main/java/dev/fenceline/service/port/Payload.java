package dev.fenceline.service.port;

/** What a store is given to keep. One that holds it in memory may give it back as it got it, and so spare its decoding. */
public interface Payload {
    byte[] toBytes();

    /** About how much memory it takes. */
    int sizeBytes();

    /** The form for a store to keep in memory, once it has what it needs of this one. */
    default Payload toHold() {
        return this;
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Encoded(byte[] toBytes) implements Payload {
        @Override
        public int sizeBytes() {
            return toBytes.length;
        }
    }
}
