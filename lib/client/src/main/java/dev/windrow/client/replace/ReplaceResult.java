package dev.windrow.client.replace;

import dev.windrow.client.Commit;
import java.util.Optional;

/**
 * What an overwrite, a drop or an expiry did.
 *
 * @param commit the replacecommit, which is absent if there was nothing to drop
 */
public record ReplaceResult<P>(P plan, Optional<Commit> commit) {}
