package io.factwatch.common;

import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Words for the faults of an object store's connector, whose own name neither the cause nor the cure. */
final class StorageErrors {

    private StorageErrors() {}

    /** Classes are known by name, since the connectors may be absent. */
    static Optional<String> explain(Throwable failure) {
        return ExceptionUtils.getThrowableList(failure).stream()
                // Such a message has been put into words already, and says what was being done.
                .takeWhile(cause -> !(cause instanceof FactwatchException))
                .flatMap(cause -> sentence(cause).stream())
                .findFirst();
    }

    private static Optional<String> sentence(Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        return Optional.ofNullable(
                switch (cause.getClass().getSimpleName()) {
                    case "NoAuthWithAWSException", "NoAwsCredentialsException" ->
                        "found no AWS credentials that work; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in to the profile in AWS_PROFILE";
                    case "AccessDeniedException" ->
                        message.contains("Service: S3, Status Code: 403")
                                ? "S3 refused access (403); check the keys, and their rights on the bucket"
                                : null;
                    case "UnknownStoreException" -> "the bucket does not exist";
                    case "SdkClientException" ->
                        message.startsWith("Unable to execute HTTP request: ")
                                ? "cannot reach S3 ("
                                        + message.lines().findFirst().orElse("").replaceAll("^[^:]*: | \\(SDK .*", "")
                                        + "); check the network and AWS_ENDPOINT_URL"
                                : null;
                    case "KeyProviderException" ->
                        "found no Azure credentials that work; set AZURE_STORAGE_KEY, AZURE_STORAGE_SAS_TOKEN or AZURE_CLIENT_ID";
                    case "IOException" ->
                        message.matches(
                                        "(?s)(Your default credentials were not found|Error reading credential file from environment variable GOOGLE_).*")
                                ? "found no Google credentials that work; point GOOGLE_APPLICATION_CREDENTIALS at a key file, or run gcloud auth application-default login"
                                : null;
                    default -> null;
                });
    }
}
