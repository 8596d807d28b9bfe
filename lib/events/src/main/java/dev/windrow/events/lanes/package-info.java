/** What stands between a topic and the services' cores: the table roots, and the threads. */
@NullMarked
package dev.windrow.events.lanes;

import org.jspecify.annotations.NullMarked;
