package dev.windrow.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

/** Puts Windrow's log into the trace. A logged stack trace is a bug that a service survived. */
final class LogWatch extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  private final World world;
  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);

  LogWatch(World world) {
    this.world = world;
    root.detachAndStopAllAppenders();
    root.setLevel(Level.WARN);
    root.addAppender(this);
    start();
  }

  @Override
  protected void append(ILoggingEvent event) {
    world.note("log", "says", event.getFormattedMessage());
    if (event.getThrowableProxy() instanceof ThrowableProxy bug) {
      world.scheduler.fail(bug.getThrowable());
    }
  }

  @Override
  public void close() {
    root.detachAppender(this);
  }
}
