package dev.windrow.table;

import dev.windrow.table.settings.SettingParsers;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Detects a rule for merging rows that is not the one which {@link MergeRules} would apply. */
final class CustomMerger {
  /** Hudi's ids for merging by event time, by commit time, and by the payload class. */
  private static final Set<String> STOCK_STRATEGIES =
      Set.of(
          "eeb8d96f-b1e4-49fd-bbf8-28ac514178e5",
          "ce9acb64-bde0-424c-9b91-f6ebba25356d",
          "00000000-0000-0000-0000-000000000000");

  private static final String[] PAYLOAD_KEYS = {
    "hoodie.compaction.payload.class",
    "hoodie.table.legacy.payload.class",
    Payload.OF_WRITERS.key(),
    "payload.class",
    "write.payload.class"
  };

  private CustomMerger() {}

  /** Describes the merger with its evidence, to complete the words "it has". */
  static Optional<String> in(Table table, WriterOptions options) {
    return Stream.of(
            options.find(name -> Payload.named(name).isEmpty(), PAYLOAD_KEYS),
            options.find(
                id -> !STOCK_STRATEGIES.contains(id),
                "hoodie.record.merge.strategy.id",
                "hoodie.compaction.record.merger.strategy",
                "hoodie.write.record.merge.strategy.id",
                "hoodie.datasource.write.record.merger.strategy",
                "record.merger.strategy"),
            // A merger of the user's can claim a stock id.
            options.find(
                names -> !SettingParsers.list(names).stream().allMatch(CustomMerger::isStock),
                "hoodie.write.record.merge.custom.implementation.classes",
                "hoodie.datasource.write.record.merger.impls",
                "record.merger.impls"),
            unknownMode(table, options),
            unknownProperty(table, options))
        .flatMap(Optional::stream)
        .findFirst()
        .map("a custom merger (%s)"::formatted)
        .or(() -> otherPayload(table, options));
  }

  private static Optional<String> otherPayload(Table table, WriterOptions options) {
    Optional<Payload> inForce = Payload.of(table);
    return options
        .find(
            name ->
                Payload.named(name).filter(payload -> !payload.isPlain()).isPresent()
                    && !Payload.named(name).equals(inForce),
            PAYLOAD_KEYS)
        .map(
            sign ->
                "a payload (%s) other than that of its properties or, if they name none, of %s"
                    .formatted(sign, Payload.OF_WRITERS.key()));
  }

  private static Optional<String> unknownMode(Table table, WriterOptions options) {
    boolean hasOwnRule = Payload.of(table).filter(payload -> !payload.isPlain()).isPresent();
    Predicate<String> isKnown =
        mode ->
            mode.equalsIgnoreCase(MergeRules.BY_COMMIT_TIME)
                || mode.equalsIgnoreCase(MergeRules.BY_EVENT_TIME);
    // A writer may still call the mode custom after version 9 has turned its payload into one.
    return options
        .find(
            isKnown.negate().and(mode -> !hasOwnRule),
            "hoodie.write.record.merge.mode",
            "write.merge.mode")
        .or(
            () ->
                options.find(
                    isKnown
                        .negate()
                        .and(mode -> !hasOwnRule || !table.version().recordsPayloadClass()),
                    MergeRules.MODE));
  }

  private static Optional<String> unknownProperty(Table table, WriterOptions options) {
    TableProperties properties = table.properties();
    boolean isRead = !table.version().recordsPayloadClass();
    Set<String> known =
        isRead
            ? Set.of(MergeRules.DELETE_FIELD, MergeRules.DELETE_MARKER, MergeRules.PLACEHOLDER)
            : Set.of();
    return options
        .find(
            mode ->
                !mode.equals("NONE")
                    && !(isRead
                        && MergeRules.GAPS.containsKey(mode)
                        && properties.get(MergeRules.PARTIAL_MODE).equals(Optional.of(mode))),
            MergeRules.PARTIAL_MODE)
        .or(
            () ->
                options.find(
                    field ->
                        !MergeRules.deleteMarkerOf(table)
                            .map(MergeRules.DeleteMarker::field)
                            .equals(Optional.of(field)),
                    "hoodie.payload.delete.field"))
        .or(
            () ->
                properties.values().keySet().stream()
                    .filter(key -> key.startsWith(MergeRules.PROPERTY) && !known.contains(key))
                    .sorted()
                    .findFirst());
  }

  private static boolean isStock(String merger) {
    return merger.startsWith("org.apache.hudi.") && !merger.contains("Partial");
  }
}
