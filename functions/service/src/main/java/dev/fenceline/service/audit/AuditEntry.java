package dev.fenceline.service.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One write, or a part of one that names very many things.
 *
 * @param uncertain whether it was begun and is not known to have ended, so that it may or may not have taken effect
 */
public record AuditEntry(
        long atMillis,
        @Nullable String keyId,
        @Nullable String keyName,
        Action action,
        List<String> ids,
        boolean uncertain) {
    AuditEntry confirmed() {
        return new AuditEntry(atMillis, keyId, keyName, action, ids, false);
    }
}
