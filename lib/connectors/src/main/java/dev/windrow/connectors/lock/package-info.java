/** What the providers of locks share. */
@NullMarked
package dev.windrow.connectors.lock;

import org.jspecify.annotations.NullMarked;
