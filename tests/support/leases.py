"""A lease, and what comes to change it."""

from support.sessions import write_folder

RENT = "The rent is $450 per month."
PETS = "No pets are allowed in the flat."
RAISED = "From March 2025 the rent is $500 per month."
HOW_MUCH = "How much is the rent?"


def leases(folder):
    files = {
        "lease.md": f"# Lease\n\n{RENT}\n\n{PETS}\n",
        "garden.md": "# Garden\n\nThe hedge is cut every June.\n",
    }
    return write_folder(folder, files)


def amend(folder):
    write_folder(folder, {"amendment.md": f"# Amendment\n\n{RAISED}\n"})
