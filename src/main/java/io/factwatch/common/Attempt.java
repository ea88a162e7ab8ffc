package io.factwatch.common;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value, or why there is none. It lets one check fail at any step while the others go on. */
public final class Attempt<T> {
    private final @Nullable T value;
    private final @Nullable FactwatchException failure;

    private Attempt(@Nullable T value, @Nullable FactwatchException failure) {
        this.value = value;
        this.failure = failure;
    }

    public static <T> Attempt<T> of(Supplier<T> work) {
        try {
            return new Attempt<>(work.get(), null);
        } catch (Exception e) {
            // Spark's checked exceptions arrive undeclared.
            return new Attempt<>(
                    null, e instanceof FactwatchException own ? own : new FactwatchException(Errors.describe(e), e));
        }
    }

    /** Does work that gives no value, and returns the cause in words if it fails. */
    public static Optional<String> failureOf(Runnable work) {
        return of(() -> {
                    work.run();
                    return true;
                })
                .failure();
    }

    public <R> Attempt<R> map(Function<T, R> work) {
        return of(() -> work.apply(get()));
    }

    /** Throws the failure if there is no value. */
    public T get() {
        if (value == null) {
            throw Objects.requireNonNull(failure);
        }
        return value;
    }

    public Optional<T> value() {
        return Optional.ofNullable(value);
    }

    /** The cause in words, if it failed. */
    public Optional<String> failure() {
        return Optional.ofNullable(failure).map(Errors::describe);
    }
}
