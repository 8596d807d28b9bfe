package dev.windrow.stores;

import java.util.Optional;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/**
 * Lets a test act as another process just before one of a thread's S3 requests. The SDK loads it.
 */
public final class Pause implements ExecutionInterceptor {
  private static final ThreadLocal<Runnable> NEXT = new ThreadLocal<>();

  /**
   * Runs the work, and the interruption before its request of this number, counted from 0.
   *
   * @return false if the work made no such request
   */
  public static boolean before(int request, Runnable interruption, Runnable work) {
    int[] made = {0};
    NEXT.set(
        () -> {
          if (made[0]++ == request) {
            NEXT.remove();
            interruption.run();
          }
        });
    try {
      work.run();
      return made[0] > request;
    } finally {
      NEXT.remove();
    }
  }

  @Override
  public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
    Optional.ofNullable(NEXT.get()).ifPresent(Runnable::run);
  }
}
