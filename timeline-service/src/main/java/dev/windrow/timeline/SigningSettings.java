package dev.windrow.timeline;

import dev.windrow.table.settings.Setting;
import dev.windrow.timeline.signing.SignaturePolicy;
import dev.windrow.timeline.signing.SigningKeys;
import java.util.List;

/** The keys that sign the event log. */
public final class SigningSettings {
  public static final List<Setting<?>> ALL =
      List.of(SigningKeys.FILES, SignaturePolicy.UNSIGNED_UNTIL);

  private SigningSettings() {}
}
