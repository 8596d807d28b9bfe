package dev.windrow.browser;

import static dev.windrow.browser.Site.soon;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * Debian's Chromium without a screen. Nothing is downloaded, and no name resolves, so it reaches
 * only 127.0.0.1.
 */
final class Browser {
  private static final Path CHROMIUM = Path.of("/usr/bin/chromium");
  private static final Path DRIVER = Path.of("/usr/bin/chromedriver");
  private static final Path SHOTS =
      Path.of(System.getProperty("windrow.shots", "target/screenshots"));
  private static final int DESKTOP = 1360;
  private static final int PHONE = 390;

  private static @Nullable Browser shared;

  private final ChromeDriver driver;

  private Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(CHROMIUM.toFile())
            .addArguments(
                "--headless=new",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--hide-scrollbars",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium does not start as root otherwise.
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(DRIVER.toFile()).build(),
            options);
  }

  /** The one browser of all tests, which quits with the JVM. */
  static synchronized Browser shared() {
    if (shared == null) {
      shared = new Browser();
      Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
    }
    return shared;
  }

  static boolean isInstalled() {
    return Files.isExecutable(CHROMIUM) && Files.isExecutable(DRIVER);
  }

  /** Forgets what earlier pages logged. */
  void open(String address) {
    driver.get("about:blank");
    driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));
    resize(DESKTOP, 900);
    setNetwork(false, Duration.ZERO);
    errors();
    driver.get(address);
  }

  /** Follows a link within the page. */
  void goTo(String address) {
    driver.get(address);
  }

  String address() {
    return String.valueOf(driver.getCurrentUrl());
  }

  /** Cuts the network, or holds back every answer as a suspended process does. */
  void setNetwork(boolean isOffline, Duration delay) {
    driver.executeCdpCommand("Network.enable", Map.of());
    driver.executeCdpCommand(
        "Network.emulateNetworkConditions",
        Map.of(
            "offline",
            isOffline,
            "latency",
            delay.toMillis(),
            "downloadThroughput",
            -1,
            "uploadThroughput",
            -1));
  }

  void usePhone() {
    resize(PHONE, 800);
  }

  /** Types wherever the focus is. */
  void type(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  WebElement focused() {
    return driver.switchTo().activeElement();
  }

  /** The second click of a double click, on whatever is now in this element's place. */
  void clickAgain(WebElement element) {
    driver.executeScript(
        "arguments[0].dispatchEvent(new MouseEvent('click', {bubbles: true, detail: 2}))", element);
  }

  /** All the text that is shown in the first such element. */
  String text(String selector) {
    return String.valueOf(
        driver.executeScript("return document.querySelector(arguments[0]).innerText", selector));
  }

  /** The lines into which an element's text is broken on the screen. */
  List<String> lines(String selector) {
    String script =
        """
        const lines = new Map();
        const texts = document.createTreeWalker(document.querySelector(arguments[0]), NodeFilter.SHOW_TEXT);
        for (let text = texts.nextNode(); text; text = texts.nextNode()) {
          for (let at = 0; at < text.length; at++) {
            const letter = new Range();
            letter.setStart(text, at);
            letter.setEnd(text, at + 1);
            const { top } = letter.getBoundingClientRect();
            lines.set(top, (lines.get(top) ?? "") + text.data[at]);
          }
        }
        return [...lines.values()].join("\\n");
        """;
    return String.valueOf(driver.executeScript(script, selector)).lines().toList();
  }

  List<WebElement> all(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  /** Waits for a visible element with these words in it, also while the page is replaced. */
  WebElement see(String selector, String words) {
    try {
      return soon()
          .ignoreExceptionsInstanceOf(WebDriverException.class)
          .until(
              () ->
                  all(selector).stream()
                      .filter(element -> element.isDisplayed() && element.getText().contains(words))
                      .findFirst(),
              Optional::isPresent)
          .orElseThrow();
    } catch (ConditionTimeoutException absent) {
      throw new AssertionError(
          "No %s shows '%s'. The page says:%n%s".formatted(selector, words, text("body")), absent);
    }
  }

  /** Whether any such element is visible now. */
  boolean shows(String selector) {
    return Boolean.TRUE.equals(
        driver.executeScript(
            "return [...document.querySelectorAll(arguments[0])].some((each) =>"
                + " each.checkVisibility())",
            selector));
  }

  void press(String label) {
    click(shows("dialog[open]") ? "dialog button:enabled" : "button:enabled", label);
  }

  /**
   * Clicks an element once nothing covers it and the last action has ended, before which the page
   * ignores a button. One script aims and clicks, since a section that loads in between would move
   * the element.
   */
  void click(String selector, String words) {
    String script =
        """
        const [element] = arguments;
        element.scrollIntoView({ block: "center" });
        const { x, y, width, height } = element.getBoundingClientRect();
        const hit = document.elementFromPoint(x + width / 2, y + height / 2);
        if (!element.contains(hit) || document.body.matches(".acting")) return false;
        hit.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
        return true;
        """;
    soon()
        .alias("%s with '%s' can be clicked".formatted(selector, words))
        .ignoreException(StaleElementReferenceException.class)
        .until(() -> Boolean.TRUE.equals(driver.executeScript(script, see(selector, words))));
  }

  /** What scripts threw, what the content policy refused, and what failed to load. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Saves the whole page at both widths, at neither of which it may scroll sideways. */
  void photograph(String name) throws IOException {
    for (int width : List.of(PHONE, DESKTOP)) {
      resize(width, 800);
      resize(width, measure("scrollHeight"));
      Files.write(
          Files.createDirectories(SHOTS)
              .resolve(name + (width == PHONE ? "-phone" : "-desktop") + ".png"),
          driver.getScreenshotAs(OutputType.BYTES));
      assertThat(measure("scrollWidth")).as("the width of " + name).isEqualTo(width);
    }
  }

  void preferDark() {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
  }

  private int measure(String property) {
    return ((Number)
            requireNonNull(driver.executeScript("return document.documentElement." + property)))
        .intValue();
  }

  private void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }
}
