package dev.windrow.client.write;

import dev.windrow.table.view.FileGroupClaims;
import java.util.Optional;

/** Decides which file group each incoming row goes to, in one snapshot of the table. */
interface Router {
  void route(RowRoutes routes);

  /** Returns why routes that were right in one snapshot are wrong in a later one. */
  Optional<String> conflict(RowRoutes routes, WriteSnapshot then, WriteSnapshot now);

  /** Gives new rows the stored files that have room for them. It runs under the lock. */
  default void chooseSmallFiles(RowRoutes routes, WriteSnapshot now, FileGroupClaims claims) {}
}
