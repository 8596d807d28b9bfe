package dev.windrow.browser;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/** Marks a class whose tests need the browser. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(
    value = "dev.windrow.browser.Browser#isInstalled",
    disabledReason = "Install chromium and chromium-driver.")
@interface NeedsBrowser {}
