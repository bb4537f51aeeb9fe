"""What can be downloaded, from where, and the digest that it must have."""

from dataclasses import dataclass

_NLTK = (
    "https://raw.githubusercontent.com/nltk/nltk_data/"
    "5db857e6f7df11eabb5e5665836db9ec8df07e28/packages"
)


@dataclass(frozen=True)
class Pin:
    """A public download. Copies come repacked, so the digest is that of the files used."""

    name: str
    url: str
    used: str  # a pattern for the ends of those files' paths
    digest: str
    nltk_folder: str = ""
    archive_sha256: str = ""  # the publisher's own archive, accepted as well
    credit: str = ""  # for the saved models that carry it

    @property
    def file_name(self) -> str:
        """The name that it is published under."""
        return self.url.rpartition("/")[2]


def _nltk(folder: str, name: str, used: str, digest: str, credit: str = "") -> Pin:
    return Pin(name, f"{_NLTK}/{folder}/{name}.zip", used, digest, folder, credit=credit)


POLARITY = _nltk(
    "corpora",
    "movie_reviews",
    r"(pos|neg)/cv\d+_\d+\.txt",
    "e2f101a02db65579caef9bd89ed588dd2c8a2b01ba9e57249bb9669810350ac8",
)
SUBJECTIVITY = _nltk(
    "corpora",
    "subjectivity",
    r"(plot|quote)\.tok\.gt9\.5000",
    "31f56922ee55923387cbb293bb74c2411954bd314801bcc609bae8f8e91ba1a2",
    "Subjectivity corpus, by Bo Pang and Lillian Lee (2004), CC BY 4.0; as naive Bayes weights",
)
OPINION_LEXICON = _nltk(
    "corpora",
    "opinion_lexicon",
    r"(positive|negative)-words\.txt",
    "da6ffa1eeab9ceb91654cc367fa38d942fa97f22aa8b27379b474b79c2496cf9",
    "Opinion lexicon, by Minqing Hu and Bing Liu (2004), CC BY 4.0",
)
STOP_WORDS = _nltk(
    "corpora",
    "stopwords",
    "english",
    "5b1c8af2498c661aad19499b0e2fa15c3f49407e6999dec2dcf24ec34a5bcc41",
    "English stop words, from the NLTK Project's data",
)
VADER = _nltk(
    "sentiment",
    "vader_lexicon",
    r"vader_lexicon\.txt",
    "2fbc2e1699d846244073c8e073a62b26c65b9ebc848ca8b3d53ccc100e6ba1d2",
    "VADER lexicon, by C. J. Hutto and Eric Gilbert (2014), MIT License",
)
TAGGER = _nltk(
    "taggers",
    "averaged_perceptron_tagger",
    r"averaged_perceptron_tagger\.pickle",
    "4b9e2448fd32ce2bae17ebc7093c947be96268e44e84c42c8cfc76d1b6bb9a32",
    "Averaged perceptron tagger, from the NLTK Project's data; as arrays",
)
POLARITY_V1 = Pin(
    "polarity_v1",
    "https://www.cs.cornell.edu/people/pabo/movie-review-data/mix20_rand700_tokens_cleaned.zip",
    r"(pos|neg)/cv\d+_tok-\d+\.txt",
    "a1c4b43db2a13d6102e85d9918cc344244a5e6eccc6a7962e790db902ff1fe66",
)
IMDB = Pin(
    "aclImdb",
    "https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz",
    r"(train|test)/(pos|neg)/\d+_\d+\.txt",
    "5d5f30d5422b8a82a14c99049a6e63dca9d04fb09535c1a2aca0a7df89dc87b2",
    archive_sha256="c40f74a18d3b61f90feba1e17730e0d38e8b97c05fde7008942e91923d1658fe",
)

NLTK_PINS = (POLARITY, SUBJECTIVITY, OPINION_LEXICON, STOP_WORDS, VADER, TAGGER)
CORPORA = {"polarity": POLARITY, "polarity-v1": POLARITY_V1, "imdb": IMDB}
